package io.ringstore.cli.transfer;

/** The kinds of file that hold rows. */
enum Format {
  JSONL,
  CSV
}
