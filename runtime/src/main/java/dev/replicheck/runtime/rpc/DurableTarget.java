package dev.replicheck.runtime.rpc;

/**
 * An RPC that a {@link DurableRpc} can call: a reliable one to the authority, with one argument.
 *
 * @param <A> the type of the argument
 * @param <R> the type of the answer, or {@code Void}
 */
@SuppressWarnings("UnusedTypeParameter") // They tie a durable call's argument and answer to its target's.
public sealed interface DurableTarget<A, R> permits Rpc, Request {}
