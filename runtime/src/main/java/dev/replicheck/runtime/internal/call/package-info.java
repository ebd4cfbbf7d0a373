/** Both ends of an RPC to the authority: the caller's outbox and the worker's router. It uses authority and connections. */
@NullMarked
package dev.replicheck.runtime.internal.call;

import org.jspecify.annotations.NullMarked;
