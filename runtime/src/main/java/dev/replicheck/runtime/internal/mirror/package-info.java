/** How workers and gateways follow the cluster: the link to the coordinator, and the streams of the workers' entities. */
@NullMarked
package dev.replicheck.runtime.internal.mirror;

import org.jspecify.annotations.NullMarked;
