/** Sends a worker's entities to the gateways and workers that subscribe to it. It uses authority and connections. */
@NullMarked
package dev.replicheck.runtime.internal.publish;

import org.jspecify.annotations.NullMarked;
