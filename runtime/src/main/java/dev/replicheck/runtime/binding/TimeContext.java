package dev.replicheck.runtime.binding;

import java.time.Duration;

/**
 * When a data set changed.
 *
 * @param tick the cluster tick in which the primary published the value
 * @param received the time on this node's clock
 */
public record TimeContext(long tick, Duration received) {}
