/** Hosts, and the world that wires them to the layers beneath: scheduler, link, socket and channel. Not API. */
@NullMarked
package dev.replicheck.simnet.internal;

import org.jspecify.annotations.NullMarked;
