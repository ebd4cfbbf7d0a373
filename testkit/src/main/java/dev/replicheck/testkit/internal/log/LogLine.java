package dev.replicheck.testkit.internal.log;

import org.jspecify.annotations.Nullable;

/** A message logged during a run. {@code host} is null for the test's own code. */
public record LogLine(long time, @Nullable String host, String level, String logger, String text) {}
