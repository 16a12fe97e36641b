package io.ringstore.cli.shell;

/** Marks a command that makes one change, so that its failure says whether the change was made. */
public interface Writes {}
