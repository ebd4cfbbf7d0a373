package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.internal.codec.Parts.Writable;

/**
 * Anything that one node sends another. Each family writes and reads its own members: a tag, which is one of the
 * family's 25, and then the components in order. The frequent ones come first.
 */
public sealed interface Message extends Writable
        permits LinkMessage,
                KickMessage,
                StateMessage,
                CallMessage,
                DurableMessage,
                DirectoryMessage,
                SessionMessage,
                LoadMessage,
                AssignmentMessage {}
