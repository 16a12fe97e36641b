package io.ringstore.server.http;

/** An HTTP response: its status, its content type and a body that is not empty. */
record Answer(int status, String type, String body) {
  static Answer text(int status, String line) {
    return new Answer(status, "text/plain; charset=utf-8", line + "\n");
  }
}
