/** Virtual time: events, the clocks and timers of hosts, and when faults are on. Uses only choices and the trace. */
@NullMarked
package dev.replicheck.simnet.internal.scheduler;

import org.jspecify.annotations.NullMarked;
