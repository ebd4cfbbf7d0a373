package dev.replicheck.testkit.internal.search;

import dev.replicheck.testkit.internal.explore.RunSpec;

/** A run that is wanted, and its name. */
public record Attempt(String label, RunSpec spec) {}
