/**
 * Changes the JDK so that it asks the simulation where a {@link dev.replicheck.simnet.internal.agent.Hook} says so.
 * It knows nothing of what the hooks do, and is not loaded until a program is launched.
 */
@NullMarked
package dev.replicheck.simnet.internal.agent;

import org.jspecify.annotations.NullMarked;
