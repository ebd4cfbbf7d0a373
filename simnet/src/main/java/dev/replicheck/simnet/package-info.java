/**
 * What a test sees of the simulated network: hosts, links and their profiles, and message rules.
 * Uses Netty, and knows nothing of replication or JUnit.
 */
@NullMarked
package dev.replicheck.simnet;

import org.jspecify.annotations.NullMarked;
