/**
 * What a recorded run keeps of its trace, in bounded memory, and the notes by which the checkers say what the events
 * mean. It uses only the trace, so it serves any replication layer.
 */
@NullMarked
package dev.replicheck.testkit.internal.recording;

import org.jspecify.annotations.NullMarked;
