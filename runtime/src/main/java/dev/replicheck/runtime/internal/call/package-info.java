/**
 * Both ends of a call to the authority: the caller's outbox, the worker's router, and durable calls between entities. It
 * uses authority and connections.
 */
@NullMarked
package dev.replicheck.runtime.internal.call;

import org.jspecify.annotations.NullMarked;
