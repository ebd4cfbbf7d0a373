/**
 * A host's disk. Jimfs holds the files as programs see them now. Beside it, {@code UnforcedNames} and {@code
 * UnforcedBytes} keep what it takes to undo each change that has not been forced, and a crash undoes some of them. Start
 * at {@code SimDisk}.
 */
@NullMarked
package dev.replicheck.simnet.internal.disk;

import org.jspecify.annotations.NullMarked;
