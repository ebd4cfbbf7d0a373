/** The simulated store. It uses the simulation's kernel and the runtime's store interface, and knows no cluster. */
@NullMarked
package dev.replicheck.testkit.internal.store;

import org.jspecify.annotations.NullMarked;
