/** Gives what a run logs through SLF4J its virtual time and host, and keeps it for the report. */
@NullMarked
package dev.replicheck.testkit.internal.log;

import org.jspecify.annotations.NullMarked;
