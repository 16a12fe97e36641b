package io.ringstore.cli.local;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.Credentials;
import io.ringstore.server.tls.TlsDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The files of a secure local cluster. Its nodes share a host, and so a certificate. */
final class LocalTls {
  private static final String NODES = "nodes";

  private final TlsDirectory files;

  LocalTls(Path clusterDir) {
    files = new TlsDirectory(clusterDir.resolve("tls"));
  }

  TlsDirectory files() {
    return files;
  }

  /** It is deleted with the cluster, so it must not be anyone else's. */
  void requireUnclaimed() {
    if (Files.exists(files.dir(), LinkOption.NOFOLLOW_LINKS)) {
      throw new UsageException(
          files.dir() + " was not made by `ringstore local`; choose another --dir");
    }
  }

  void create() throws IOException {
    files.create();
    files.add(NODES, List.of(Ports.HOST), TlsDirectory.DEFAULT_LIFE);
  }

  Map<String, String> nodeSettings() {
    return TlsDirectory.settings(files.of(NODES));
  }

  Credentials credentials() throws IOException {
    try {
      return Credentials.of(files.ca(), Files.readString(files.adminToken()));
    } catch (IllegalArgumentException e) {
      throw new CommandException(files.dir() + " is damaged: " + e.getMessage(), e);
    }
  }

  void delete() throws IOException {
    if (Files.exists(files.dir(), LinkOption.NOFOLLOW_LINKS)) {
      MoreFiles.deleteRecursively(files.dir(), RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
