package dev.replicheck.simnet.internal.trace;

import org.jspecify.annotations.Nullable;

/**
 * A message as people read it.
 *
 * @param name a word or two, for an arrow's label
 * @param detail the decoded content
 * @param attachment for the layer that made the description, such as the decoded message
 */
public record Description(
        String name, String detail, @Nullable Object attachment) {}
