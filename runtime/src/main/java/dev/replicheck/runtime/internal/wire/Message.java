package dev.replicheck.runtime.internal.wire;

/** Anything that one node sends another. */
public sealed interface Message permits LinkMessage, StateMessage, CallMessage, DirectoryMessage, SessionMessage {}
