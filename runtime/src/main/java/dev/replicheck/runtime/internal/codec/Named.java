package dev.replicheck.runtime.internal.codec;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Something that builds know by its name, or by one that it had before. */
public interface Named {
    /** Stands for the partner of something that has none. */
    int UNMATCHED = -1;

    /** Ends the name of a field that is kept beside the one that has taken its name. */
    String SET_ASIDE = "'";

    String name();

    List<String> formerly();

    /**
     * Returns for each of {@code ours} the index of its partner among {@code theirs}. Former names count on both sides,
     * so that a build finds what a later one has renamed. Current names go first, since one thing's former name can be
     * another's current one. Namesakes pair up in order.
     */
    static int[] match(List<? extends Named> ours, List<? extends Named> theirs) {
        int[] partners = new int[ours.size()];
        Arrays.fill(partners, UNMATCHED);
        boolean[] taken = new boolean[theirs.size()];
        List<Function<Named, List<String>>> kindsOfName = List.of(named -> List.of(named.name()), Named::formerly);
        for (Function<Named, List<String>> theirNames : kindsOfName) {
            Map<String, ArrayDeque<Integer>> offers = new HashMap<>();
            for (int j = 0; j < theirs.size(); j++) {
                for (String name : theirNames.apply(theirs.get(j))) {
                    offers.computeIfAbsent(name, absent -> new ArrayDeque<>()).add(j);
                }
            }
            for (Function<Named, List<String>> ourNames : kindsOfName) {
                for (int i = 0; i < ours.size(); i++) {
                    for (String name : ourNames.apply(ours.get(i))) {
                        ArrayDeque<Integer> offered = offers.get(name);
                        while (partners[i] == UNMATCHED && offered != null && !offered.isEmpty()) {
                            int j = offered.remove();
                            partners[i] = taken[j] ? UNMATCHED : j;
                            taken[j] = true;
                        }
                    }
                }
            }
        }
        return partners;
    }

    /**
     * Finds one of {@code ours} that has given its name up to another, where {@code theirs} may be from before that. Their
     * one of that name could then be either, since a build that has dropped the renamed one looks just the same.
     *
     * @return the indexes of the one that was renamed and of the one that has its name; or none
     */
    static int[] findReusedName(List<? extends Named> ours, List<? extends Named> theirs) {
        Map<String, Named> theirsByName = new HashMap<>();
        theirs.forEach(other -> theirsByName.put(other.name(), other));
        for (int i = 0; i < ours.size(); i++) {
            Named renamed = ours.get(i);
            Named namesake = theirsByName.get(renamed.name());
            for (String former : renamed.name().endsWith(SET_ASIDE) ? List.<String>of() : renamed.formerly()) {
                for (int heir = 0; theirsByName.containsKey(former) && heir < ours.size(); heir++) {
                    if (heir == i || !ours.get(heir).name().equals(former)) {
                        continue;
                    }
                    boolean swapped = namesake != null
                            && !namesake.formerly().contains(former)
                            && ours.get(heir).formerly().stream().anyMatch(theirsByName::containsKey);
                    if (swapped || match(ours, theirs)[i] == UNMATCHED) {
                        return new int[] {i, heir};
                    }
                }
            }
        }
        return new int[0];
    }

    /** Says what {@link #findReusedName} has found. */
    static String reused(String renamed, String heir) {
        return heir + " may be the one that became " + renamed + ", or the one that has its name since. Give the latter"
                + " a name that nothing has had";
    }

    /** Turns a result of {@link #match} round: returns for each of theirs the index of its partner among ours. */
    static int[] reverse(int[] partners, int theirCount) {
        int[] reversed = new int[theirCount];
        Arrays.fill(reversed, UNMATCHED);
        for (int i = 0; i < partners.length; i++) {
            if (partners[i] != UNMATCHED) {
                reversed[partners[i]] = i;
            }
        }
        return reversed;
    }
}
