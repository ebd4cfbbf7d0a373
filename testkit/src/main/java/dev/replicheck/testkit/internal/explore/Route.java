package dev.replicheck.testkit.internal.explore;

import java.util.List;

/**
 * What a guided run does in place of its seed's steps: it takes given steps, and from some point draws new ones.
 *
 * @param exploration the one in which drawing begins
 * @param from when in it drawing begins
 * @param salt decides what is drawn, together with the seed
 * @param focus the things that the first steps drawn should concern
 */
public record Route(List<RouteStep> steps, int exploration, long from, long salt, List<String> focus) {}
