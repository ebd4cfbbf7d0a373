/** The coordinator: the one arbiter of leases, authority and sessions. It stores each decision before it tells anyone. */
@NullMarked
package dev.replicheck.runtime.internal.coordinator;

import org.jspecify.annotations.NullMarked;
