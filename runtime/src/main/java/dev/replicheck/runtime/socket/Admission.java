package dev.replicheck.runtime.socket;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How to ask a node, on its thread, whether it has joined the cluster or why it was turned away. */
record Admission(BooleanSupplier ready, Supplier<@Nullable String> refusal) {}
