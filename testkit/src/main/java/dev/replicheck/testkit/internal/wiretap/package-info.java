/** Shows the runtime's frames to people: in a test's wiretap, and in a report. It judges nothing. */
@NullMarked
package dev.replicheck.testkit.internal.wiretap;

import org.jspecify.annotations.NullMarked;
