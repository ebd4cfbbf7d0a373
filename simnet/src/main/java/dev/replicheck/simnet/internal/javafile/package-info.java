/**
 * The JDK's file classes for programs, on their host's disk. It stands in for the system calls, so the JDK's own paths,
 * streams and channels run above it, with their checks and exceptions. Start at {@code ProcessFiles}.
 */
@NullMarked
package dev.replicheck.simnet.internal.javafile;

import org.jspecify.annotations.NullMarked;
