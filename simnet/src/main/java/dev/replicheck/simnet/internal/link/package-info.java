/** Directed links between hosts: the fate of each packet, partitions, holds and message rules. Uses the scheduler. */
@NullMarked
package dev.replicheck.simnet.internal.link;

import org.jspecify.annotations.NullMarked;
