/** How workers and gateways follow the entities that workers publish. It uses connections and the wire. */
@NullMarked
package dev.replicheck.runtime.internal.subscribe;

import org.jspecify.annotations.NullMarked;
