package dev.replicheck.runtime.internal.wire;

/** Anything that one node sends another. */
public sealed interface Message
        permits LinkMessage,
                KickMessage,
                StateMessage,
                CallMessage,
                DurableMessage,
                DirectoryMessage,
                SessionMessage,
                LoadMessage,
                AssignmentMessage {}
