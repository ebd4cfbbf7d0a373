/** Remote calls on entities, declared as final fields of a behaviour or a chunk. */
@NullMarked
package dev.replicheck.runtime.rpc;

import org.jspecify.annotations.NullMarked;
