package io.ringstore.cli.load;

import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.QueryRequest;

/** Drives Ringstore through its Java client. */
public final class ClientDriver implements Driver {
  private final RingstoreClient client;
  private final LoadTable table;

  public ClientDriver(RingstoreClient client, LoadTable table) {
    this.client = client;
    this.table = table;
  }

  @Override
  public void write(long key, byte[] value, Reply reply) {
    reply.after(client.mutateAsync(table.write(key, value)), acknowledged -> reply.done());
  }

  @Override
  public void delete(long key, Reply reply) {
    reply.after(client.mutateAsync(table.delete(key)), acknowledged -> reply.done());
  }

  @Override
  public void read(long key, Reply reply) {
    reply.after(
        client.getAsync(table.read(key)),
        response -> {
          LoadTable.deliver(key, response, reply);
          reply.done();
        });
  }

  @Override
  public void slice(long first, int count, Reply reply) {
    readPages(table.slice(first, count), reply);
  }

  private void readPages(QueryRequest query, Reply reply) {
    reply.after(
        client.queryAsync(query),
        page -> {
          LoadTable.deliver(page, reply);
          if (page.getNextPageToken().isEmpty()) {
            reply.done();
          } else {
            readPages(query.toBuilder().setPageToken(page.getNextPageToken()).build(), reply);
          }
        });
  }
}
