/**
 * What each build of a game declares, and how the checkers keep and compare its values. Fields are tied from build to
 * build by their names, which are read by reflection and not asked of the runtime. It knows of no node or cluster.
 */
@NullMarked
package dev.replicheck.testkit.internal.schema;

import org.jspecify.annotations.NullMarked;
