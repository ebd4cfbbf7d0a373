package dev.replicheck.runtime.internal.schema;

import static dev.replicheck.runtime.internal.codec.Named.UNMATCHED;

import dev.replicheck.runtime.internal.codec.Named;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Says which of another build's declarations and members are which of ours, for one entity or for a whole game. Members
 * are paired across all declarations at once, since a field can move from one component to another.
 *
 * <p>Declarations are paired first, by kind and by present or former name, and each pair gets a number. A member's key is
 * that number, its kind and its name. A former name such as {@code Bag.gold} becomes the key that the member had then. So
 * one {@link Named#match} of the keys finds members that were renamed, moved, or both.
 */
public final class Pairing {
    /** How many fields one declaration can number. */
    public static final int MAX_FIELDS = 256;

    /**
     * A member with its place.
     *
     * @param place the index of its declaration
     * @param index its own index there
     */
    public record Placed(Declaration owner, int place, int index, DeclaredMember member) {
        /** Returns a field's id. */
        public int id() {
            return place * MAX_FIELDS + index;
        }

        public String fullName() {
            return owner.name() + "." + member.name();
        }
    }

    /** One of their members, and ours for it if we have one. */
    public record Pair(@Nullable Placed ours, Placed theirs) {}

    /**
     * Our declarations, each field under its own id, followed by all of theirs that we have no place for.
     *
     * @param fieldIds the new id of each of their fields
     * @param places the new index of each of their declarations
     */
    public record Merged(List<Declaration> declarations, Map<Integer, Integer> fieldIds, List<Integer> places) {}

    private record Key(String name, List<String> formerly) implements Named {}

    private final List<Declaration> ours;
    private final List<Declaration> theirs;
    private final int[] theirPlaces;
    private final int[] ourPlaces;
    private final List<Placed> ourMembers;
    private final List<Placed> theirMembers;
    private final List<Key> ourKeys;
    private final List<Key> theirKeys;
    private final List<Pair> pairs = new ArrayList<>();
    private final List<Placed> onlyOurs = new ArrayList<>();

    /** Pairs the members that {@code counts}. The others have no partners. */
    public Pairing(List<Declaration> ours, List<Declaration> theirs, Predicate<DeclaredMember> counts) {
        this.ours = ours;
        this.theirs = theirs;
        theirPlaces = Named.match(keysOf(ours), keysOf(theirs));
        ourPlaces = Named.reverse(theirPlaces, theirs.size());
        // Paired declarations share a number, which stands for every name that either has had.
        Map<String, Integer> numbers = new HashMap<>();
        for (int place = ours.size() + theirs.size() - 1; place >= 0; place--) {
            Declaration declaration = place < ours.size() ? ours.get(place) : theirs.get(place - ours.size());
            Integer number = place < ours.size() ? place : numberOfTheirs(place - ours.size());
            declaration.formerly().forEach(former -> numbers.put(former, number));
            numbers.put(declaration.name(), number);
        }
        ourMembers = membersOf(ours);
        ourMembers.removeIf(placed -> !counts.test(placed.member()));
        theirMembers = membersOf(theirs);
        ourKeys = ourMembers.stream()
                .map(own -> keyOf(own.member(), own.place(), numbers))
                .toList();
        theirKeys = theirMembers.stream()
                .map(other -> counts.test(other.member())
                        ? keyOf(other.member(), numberOfTheirs(other.place()), numbers)
                        : new Key("", List.of()))
                .toList();
        int[] partners = Named.match(ourKeys, theirKeys);
        int[] reversed = Named.reverse(partners, theirMembers.size());
        for (int j = 0; j < reversed.length; j++) {
            pairs.add(new Pair(reversed[j] == UNMATCHED ? null : ourMembers.get(reversed[j]), theirMembers.get(j)));
        }
        for (int i = 0; i < partners.length; i++) {
            if (partners[i] == UNMATCHED) {
                onlyOurs.add(ourMembers.get(i));
            }
        }
    }

    /** Returns each of their members, in order. */
    public List<Pair> pairs() {
        return pairs;
    }

    /** Returns those of our members that count and have no partner. */
    public List<Placed> onlyOurs() {
        return onlyOurs;
    }

    /** Says which pair cannot be trusted, because one side has given a former name to another member; or returns null. */
    public @Nullable String doubt() {
        String doubt = doubt(ourMembers, ourKeys, theirKeys);
        return doubt != null ? doubt : doubt(theirMembers, theirKeys, ourKeys);
    }

    public @Nullable Declaration partnerOfOurs(int place) {
        return theirPlaces[place] == UNMATCHED ? null : theirs.get(theirPlaces[place]);
    }

    public @Nullable Declaration partnerOfTheirs(int place) {
        return ourPlaces[place] == UNMATCHED ? null : ours.get(ourPlaces[place]);
    }

    /** Returns each saved member that only they have, with one of ours that may be it under a name that we do not give. */
    public List<Pair> likelyRenames() {
        List<Pair> likely = new ArrayList<>();
        for (Pair pair : pairs) {
            Placed lost = pair.theirs();
            for (Placed gained : pair.ours() == null && lost.member().outlivesABuild() ? onlyOurs : List.<Placed>of()) {
                if (gained.member().outlivesABuild()
                        && gained.member().kind() == lost.member().kind()
                        && gained.owner().equals(partnerOfTheirs(lost.place()))
                        && gained.owner().head().version()
                                <= lost.owner().head().version()
                        && gained.member().shapes().equals(lost.member().shapes())) {
                    likely.add(new Pair(gained, lost));
                }
            }
        }
        return likely;
    }

    /**
     * Returns each saved field that only they have, with one of ours that newly gives it as a former name but has a partner
     * already.
     */
    public List<Pair> lateRenames() {
        List<Pair> late = new ArrayList<>();
        for (int lost = 0; lost < pairs.size(); lost++) {
            Pair orphan = pairs.get(lost);
            String name = theirKeys.get(lost).name();
            for (int j = 0; orphan.ours() == null && orphan.theirs().member().saved() && j < pairs.size(); j++) {
                Placed own = pairs.get(j).ours();
                if (own != null
                        && ourKeys.get(ourMembers.indexOf(own)).formerly().contains(name)
                        && !theirKeys.get(j).formerly().contains(name)) {
                    late.add(new Pair(own, orphan.theirs()));
                }
            }
        }
        return late;
    }

    /**
     * Returns declarations that can hold the state of both builds. Their RPCs are left out, since we cannot run them.
     *
     * @param fit whether our member can take the place of theirs; if not, theirs is kept beside it
     */
    public Merged merge(BiPredicate<DeclaredMember, DeclaredMember> fit) {
        List<Declaration> owners = new ArrayList<>(ours);
        List<Integer> places = new ArrayList<>();
        for (int place = 0; place < theirs.size(); place++) {
            places.add(ourPlaces[place] == UNMATCHED ? owners.size() : ourPlaces[place]);
            if (ourPlaces[place] == UNMATCHED) {
                owners.add(new Declaration(theirs.get(place).head(), List.of()));
            }
        }
        List<List<DeclaredMember>> members = new ArrayList<>();
        owners.forEach(owner -> members.add(new ArrayList<>(owner.members())));
        Map<Integer, Integer> ids = new HashMap<>();
        List<Placed> carried = new ArrayList<>();
        for (Pair pair : pairs) {
            Placed own = pair.ours();
            DeclaredMember other = pair.theirs().member();
            if (other.kind() == DeclaredMember.Kind.RPC) {
                continue;
            }
            if (own != null && fit.test(own.member(), other)) {
                members.get(own.place()).set(own.index(), own.member().mergedWith(other, other.saved()));
                if (other.isField()) {
                    ids.put(pair.theirs().id(), own.id());
                }
            } else if (own == null || other.isField()) {
                carried.add(pair.theirs());
            }
        }
        for (Placed other : carried) {
            int place = places.get(other.place());
            int index = carry(other, members.get(place));
            if (other.member().isField()) {
                ids.put(other.id(), place * MAX_FIELDS + index);
            }
        }
        List<Declaration> merged = new ArrayList<>();
        for (int place = 0; place < owners.size(); place++) {
            merged.add(new Declaration(owners.get(place).head(), members.get(place)));
        }
        return new Merged(merged, ids, places);
    }

    /** Adds a member under a name of its own, a field after the other fields, and returns its index. */
    private static int carry(Placed other, List<DeclaredMember> members) {
        DeclaredMember member = other.member();
        if (!member.isField()) {
            members.add(member);
            return members.size() - 1;
        }
        List<String> names = members.stream()
                .filter(DeclaredMember::isField)
                .map(DeclaredMember::name)
                .toList();
        if (names.size() == MAX_FIELDS) {
            throw new IllegalStateException(other.fullName() + " cannot be kept: with those of other builds, "
                    + other.owner().name() + " would have more than " + MAX_FIELDS + " fields");
        }
        String name = member.name();
        while (names.contains(name)) {
            name += Named.SET_ASIDE;
        }
        members.add(names.size(), name.equals(member.name()) ? member : member.setAsideAs(name));
        return names.size();
    }

    private static @Nullable String doubt(List<Placed> members, List<Key> keys, List<Key> others) {
        int[] reused = Named.findReusedName(keys, others);
        return reused.length == 0
                ? null
                : Named.reused(
                        members.get(reused[0]).fullName(),
                        members.get(reused[1]).fullName());
    }

    private int numberOfTheirs(int place) {
        return ourPlaces[place] == UNMATCHED ? ours.size() + place : ourPlaces[place];
    }

    private static List<Placed> membersOf(List<Declaration> declarations) {
        List<Placed> placed = new ArrayList<>();
        for (int place = 0; place < declarations.size(); place++) {
            List<DeclaredMember> members = declarations.get(place).members();
            for (int index = 0; index < members.size(); index++) {
                placed.add(new Placed(declarations.get(place), place, index, members.get(index)));
            }
        }
        return placed;
    }

    private static List<Key> keysOf(List<Declaration> declarations) {
        List<Key> keys = new ArrayList<>();
        for (Declaration declaration : declarations) {
            String kind = declaration.head().kind() + " ";
            keys.add(new Key(
                    kind + declaration.name(),
                    declaration.formerly().stream().map(kind::concat).toList()));
        }
        return keys;
    }

    private static Key keyOf(DeclaredMember member, int owner, Map<String, Integer> numbers) {
        String kind = member.isField() ? " field " : " " + member.kind() + " ";
        List<String> formerly = new ArrayList<>();
        for (String former : member.formerly()) {
            int dot = former.lastIndexOf('.');
            Integer formerOwner = dot < 0 ? Integer.valueOf(owner) : numbers.get(former.substring(0, dot));
            formerly.add(formerOwner == null ? former : formerOwner + kind + former.substring(dot + 1));
        }
        return new Key(owner + kind + member.name(), formerly);
    }
}
