/** The client: one connection to a gateway, and copies of the entities in its interest. */
@NullMarked
package dev.replicheck.runtime.internal.client;

import org.jspecify.annotations.NullMarked;
