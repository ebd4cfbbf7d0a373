/**
 * What a game is written against: its definition, behaviours with replicated maps and variables, and the node that
 * they run on. The same game runs unchanged in simulation and on sockets.
 */
@NullMarked
package dev.replicheck.runtime;

import org.jspecify.annotations.NullMarked;
