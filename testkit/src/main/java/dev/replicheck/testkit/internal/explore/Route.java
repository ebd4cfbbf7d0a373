package dev.replicheck.testkit.internal.explore;

import java.util.List;

/**
 * What a guided run does in place of its seed's steps: it takes given steps, and from some point draws new ones.
 *
 * @param exploration the one in which drawing begins
 * @param from when in it drawing begins
 * @param until when drawing stops. What has been built is then still there for the checks at the end.
 * @param scouts whether the exploration ends then too, to save time. The spec never asked for that, so a failure of
 *     such a run proves nothing.
 * @param salt decides what is drawn, together with the seed
 * @param focus the things that the first steps drawn should concern
 */
public record Route(
        List<RouteStep> steps, int exploration, long from, long until, boolean scouts, long salt, List<String> focus) {
    /** The same steps, in an exploration of its full length. */
    public Route inFull() {
        return new Route(steps, exploration, from, until, false, salt, focus);
    }
}
