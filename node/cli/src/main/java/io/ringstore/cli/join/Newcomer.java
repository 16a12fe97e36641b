package io.ringstore.cli.join;

import io.ringstore.cli.process.NodeProcess;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A node on its way to being normal.
 *
 * @param process null if something else runs it, such as systemd
 */
public record Newcomer(String name, Path dataDir, @Nullable NodeProcess process) {}
