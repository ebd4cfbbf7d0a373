/**
 * Long searches from the command line: many seeds of many tests, on several threads and machines.
 *
 * <p>It launches tests through JUnit and listens to their searches. Nothing here runs inside a simulation.
 */
@NullMarked
package dev.replicheck.testkit.soak;

import org.jspecify.annotations.NullMarked;
