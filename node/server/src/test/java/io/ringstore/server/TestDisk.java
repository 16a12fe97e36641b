package io.ringstore.server;

import java.nio.file.FileStore;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileStoreAttributeView;

/** A disk with as much free space as a test says, since filling a real one takes privileges. */
final class TestDisk extends FileStore {
  volatile long usable = 1L << 40;

  @Override
  public long getUsableSpace() {
    return usable;
  }

  @Override
  public long getUnallocatedSpace() {
    return usable;
  }

  @Override
  public long getTotalSpace() {
    return 1L << 40;
  }

  @Override
  public String name() {
    return "test";
  }

  @Override
  public String type() {
    return "test";
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public boolean supportsFileAttributeView(Class<? extends FileAttributeView> type) {
    return false;
  }

  @Override
  public boolean supportsFileAttributeView(String name) {
    return false;
  }

  @Override
  public <V extends FileStoreAttributeView> V getFileStoreAttributeView(Class<V> type) {
    return null;
  }

  @Override
  public Object getAttribute(String attribute) {
    throw new UnsupportedOperationException(attribute);
  }
}
