package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.ShapeChanges.Demand;
import dev.replicheck.runtime.internal.codec.UntranslatableException;
import dev.replicheck.runtime.internal.schema.Catalogue;
import dev.replicheck.runtime.internal.schema.Declaration;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.schema.Pairing;
import dev.replicheck.runtime.internal.schema.Pairing.Pair;
import dev.replicheck.runtime.internal.schema.Pairing.Placed;
import dev.replicheck.runtime.internal.schema.SchemaText;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.internal.wire.FieldData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The declarations in which an entity's state is sent and saved, and the way between those and one copy's own.
 *
 * <p>An entity's blueprint names them, and they hold for an epoch. Most often they are the copy's own, and nothing is
 * translated. Otherwise each field passes through a {@link ForeignField}. A worker that takes the entity over, from
 * another worker or from a record, <em>merges</em> them: its own come first, so its own ids are the wire's, and they gain
 * room for whatever else the entity has. So state outlives any number of builds that do not know it, and an entity
 * stops being translated as soon as it reaches a build that knows all of it.
 */
public final class Dialect {
    private final Catalogue catalogue;
    private final List<Declaration> own;
    private @Nullable Set<String> reported;
    private @Nullable Replica replica;
    private byte[] blueprint = Bytes.NONE;
    private List<Declaration> spoken;
    // By their ids on the wire, and by those of their counterparts. Both are null while nothing is translated.
    private @Nullable Map<Integer, ForeignField> foreign;
    private @Nullable Map<Integer, ForeignField> byOwnId;
    private @Nullable Blueprint decoded;
    private byte @Nullable [] savedShapes;
    private int tag;
    private boolean savesMore;
    private boolean gainedSavedField;
    // A record can be refused and left untouched. A live entity cannot.
    private boolean refusesMisfits;
    // After a take-over from other declarations, where each of those is now.
    private @Nullable List<Integer> arrivedAt;
    private List<byte[]> carriedStates = List.of();

    /** Creates a dialect of a copy's own declarations: those of its chunks in order, and then its other components'. */
    public Dialect(Catalogue catalogue, List<Declaration> own) {
        this.catalogue = catalogue;
        this.own = own;
        spoken = own;
    }

    /** Returns the declarations that a blueprint names, or throws {@link MalformedDataException}. */
    public static List<Declaration> namedBy(byte[] blueprint, Catalogue catalogue) {
        List<Declaration> declarations = new ArrayList<>();
        for (int fingerprint : Blueprint.fingerprints(blueprint)) {
            declarations.add(catalogue.get(fingerprint));
        }
        return declarations;
    }

    public byte[] blueprint() {
        return blueprint;
    }

    /** Returns {@link #blueprint}, decoded. */
    public Blueprint described() {
        if (decoded == null) {
            decoded = Blueprint.decode(blueprint);
        }
        return decoded;
    }

    public List<Declaration> own() {
        return own;
    }

    public List<Declaration> spoken() {
        return spoken;
    }

    /** Makes the blueprint of an entity that begins here. */
    public void begin(Blueprint described) {
        speak(own, described.encode(fingerprintsOf(own)));
        own.forEach(catalogue::remember);
    }

    /** Returns the schema text that a record needs to be read by another build. */
    public byte[] savedShapes() {
        if (savedShapes == null) {
            savedShapes = SchemaText.savedPartOf(spoken);
        }
        return savedShapes;
    }

    /** Returns each field that is to be saved, by its full name. */
    public Map<String, FieldData> savedFields() {
        Map<String, FieldData> saved = new LinkedHashMap<>();
        if (foreign == null) {
            for (ReplicatedField field : replica().fields) {
                if (field.layout().persisted()) {
                    saved.put(field.name(), field.saved());
                }
            }
            return saved;
        }
        for (ForeignField field : foreign.values()) {
            FieldData data = field.spoken().member().saved() ? whole(field, false) : null;
            if (data != null) {
                saved.put(field.spoken().fullName(), ForeignField.asSaved(data));
            }
        }
        return saved;
    }

    Catalogue catalogue() {
        return catalogue;
    }

    boolean isOwn() {
        return foreign == null;
    }

    void attach(Replica owner) {
        replica = owner;
    }

    /** Takes up declarations that were merged with a record's, and runs {@code filling}, which a misfit ends. */
    void restoreAs(Blueprint described, List<Declaration> merged, Runnable filling) {
        speak(merged, described.encode(fingerprintsOf(merged)));
        spoken.forEach(catalogue::remember);
        refusesMisfits = true;
        filling.run();
        refusesMisfits = false;
    }

    /** Returns the own field for an id on the wire, or null if this build only carries that. */
    @Nullable
    ReplicatedField counterpartOf(int id) {
        return foreign == null
                ? replica().field(id)
                : requireNonNull(foreign.get(id)).counterpart();
    }

    /** Returns whether a key of an own map has a value that only another build can read. */
    boolean hides(MapField<?, ?> map, Object key) {
        ForeignField field = byOwnId == null ? null : byOwnId.get(map.id);
        return field != null
                && field.hides(new Bytes(requireNonNull(map.layout().keys()).encode(key)));
    }

    /** Returns whether another build saves a field that this one writes and would not save. */
    boolean savesMore() {
        return savesMore;
    }

    /** Tells apart the dialects of one entity, for a datagram that may cross a handover. */
    int tag() {
        return tag;
    }

    /** Follows a whole state's blueprint, and returns the own fields that it no longer has. */
    List<ReplicatedField> follow(byte[] given, boolean newLine) {
        if (Arrays.equals(blueprint, given) && (foreign == null || !newLine)) {
            return List.of();
        }
        List<ReplicatedField> gone = new ArrayList<>(0);
        if (blueprint.length > 0) {
            Arrays.stream(replica().fields).filter(this::isSpoken).forEach(gone::add);
        }
        speak(
                Arrays.equals(Blueprint.fingerprints(given), fingerprintsOf(own)) ? own : namedBy(given, catalogue),
                given);
        gone.removeIf(this::isSpoken);
        return gone;
    }

    /** Returns fields from the wire as the own fields take them. */
    List<FieldData> inward(List<FieldData> incoming) {
        if (foreign == null) {
            return incoming;
        }
        List<FieldData> translated = new ArrayList<>(incoming.size());
        for (FieldData data : incoming) {
            ForeignField field = foreign.get(data.id());
            if (field == null) {
                throw new MalformedDataException("The entity has no field with the id " + data.id());
            }
            FieldData shown = field.inward(data);
            if (shown != null) {
                translated.add(shown);
            }
        }
        return translated;
    }

    /** Returns what an own field publishes as the wire has it. */
    FieldData outward(FieldData data) {
        return byOwnId == null ? data : requireNonNull(byOwnId.get(data.id())).outward(data, true);
    }

    /** Returns the whole state as the wire has it, with whatever this build only carries. */
    List<FieldData> whole(boolean published) {
        List<FieldData> whole = new ArrayList<>(replica().fields.length);
        if (foreign == null) {
            for (ReplicatedField field : replica().fields) {
                whole.add(field.whole());
            }
            return whole;
        }
        for (ForeignField field : foreign.values()) {
            FieldData data = whole(field, published);
            if (data != null) {
                whole.add(data);
            }
        }
        return whole;
    }

    /** Merges the entity's declarations into this build's own, as the copy becomes the primary. */
    void takeOver() {
        arrivedAt = null;
        gainedSavedField = false;
        if (foreign != null) {
            Pairing pairing = new Pairing(own, spoken, member -> true);
            Pairing.Merged merged = pairing.merge(Dialect::fits);
            List<ForeignField> before = List.copyOf(foreign.values());
            Blueprint described = withOwnComponents(described(), pairing);
            speak(merged.declarations(), described.encode(fingerprintsOf(merged.declarations())));
            for (ForeignField field : before) {
                FieldData held = field.held();
                if (held != null) {
                    int id = requireNonNull(merged.fieldIds().get(held.id()));
                    try {
                        inward(List.of(
                                ForeignField.translate(held, field.spoken().member(), spokenField(id), id)));
                    } catch (UntranslatableException e) {
                        report(field.spoken().fullName() + " loses what this build does not know: " + e.getMessage());
                    }
                }
            }
            Restoration.warnOfRenames(pairing, replica().name());
            arrivedAt = merged.places();
            gainedSavedField =
                    pairing.onlyOurs().stream().anyMatch(ours -> ours.member().saved())
                            || pairing.pairs().stream()
                                    .anyMatch(pair -> pair.ours() != null
                                            && pair.ours().member().saved()
                                            && !pair.theirs().member().saved());
        }
        spoken.forEach(catalogue::offer);
    }

    /** Returns whether the last take-over gave the entity a saved field that its record lacks. */
    public boolean gainedSavedField() {
        return gainedSavedField;
    }

    /** Returns whether the last take-over was from other declarations than this build's own. */
    boolean arrivedForeign() {
        return arrivedAt != null;
    }

    /** Returns the handover states of the own chunks, from those that the previous primary wrote, and keeps the rest. */
    List<byte[]> takeHandoverStates(List<byte[]> written, int chunks) {
        carriedStates = List.of();
        if (arrivedAt == null) {
            return written;
        }
        byte[][] states = new byte[spoken.size()][0];
        for (int place = 0; place < written.size(); place++) {
            states[arrivedAt.get(place)] = written.get(place);
        }
        carriedStates = List.of(states).subList(chunks, states.length);
        return List.of(states);
    }

    /** Returns the handover states of the declarations that follow the own chunks. */
    List<byte[]> carriedHandoverStates() {
        return carriedStates;
    }

    private void speak(List<Declaration> declarations, byte[] named) {
        blueprint = named;
        decoded = null;
        tag = Arrays.hashCode(Blueprint.fingerprints(named));
        savedShapes = null;
        savesMore = false;
        if (declarations.equals(own)) {
            spoken = own;
            foreign = null;
            byOwnId = null;
            return;
        }
        spoken = declarations;
        foreign = new TreeMap<>();
        byOwnId = new HashMap<>();
        boolean client = replica().caller().player();
        for (Pair pair : new Pairing(own, spoken, member -> !client || member.audience() != Audience.WORKERS).pairs()) {
            Placed ours = pair.ours();
            DeclaredMember theirs = pair.theirs().member();
            // Builds that conflict are kept apart by their hellos, unless they only meet through a third.
            String conflict = ours == null || theirs.kind() == DeclaredMember.Kind.SETTING
                    ? null
                    : ours.member().conflictWith(theirs, Demand.SIDE_BY_SIDE, "in this build", "on its authority");
            if (conflict != null) {
                report(requireNonNull(ours).fullName() + " " + conflict);
            }
            if (theirs.isField()) {
                ReplicatedField live =
                        ours == null || conflict != null ? null : replica().field(ours.id());
                ForeignField field = new ForeignField(replica().name(), pair, live, this::misfit);
                foreign.put(pair.theirs().id(), field);
                if (live != null) {
                    byOwnId.put(live.id, field);
                    savesMore |= theirs.saved() && !live.layout().persisted();
                }
            }
        }
    }

    /** Gives the components that this build knows their names here, and adds those that it has added. */
    private Blueprint withOwnComponents(Blueprint given, Pairing pairing) {
        Map<String, String> ownNames = new HashMap<>();
        for (int place = 0; place < spoken.size(); place++) {
            Declaration partner = pairing.partnerOfTheirs(place);
            if (partner != null && partner.head().kind() == Declaration.Kind.COMPONENT) {
                ownNames.put(spoken.get(place).name(), partner.name());
            }
        }
        List<Declaration> added = new ArrayList<>(own);
        added.removeIf(declaration -> declaration.head().kind() != Declaration.Kind.COMPONENT);
        List<Blueprint.Part> parts = new ArrayList<>();
        for (Blueprint.Part part : given.parts()) {
            String type = ownNames.getOrDefault(part.type(), part.type());
            Declaration known = added.stream()
                    .filter(each -> each.isCalled(type))
                    .findFirst()
                    .orElse(null);
            added.remove(known);
            parts.add(new Blueprint.Part(known == null ? type : known.name(), part.chunk(), part.settings()));
        }
        added.forEach(declaration -> parts.add(new Blueprint.Part(declaration.name(), "", Bytes.NONE)));
        return new Blueprint(given.name(), parts);
    }

    private static @Nullable FieldData whole(ForeignField field, boolean published) {
        ReplicatedField live = field.counterpart();
        return live == null ? field.held() : field.outward(live.whole(), published);
    }

    DeclaredMember spokenField(int id) {
        return spoken.get(id / Pairing.MAX_FIELDS).members().get(id % Pairing.MAX_FIELDS);
    }

    private boolean isSpoken(ReplicatedField field) {
        return byOwnId == null || byOwnId.containsKey(field.id);
    }

    static boolean fits(DeclaredMember ours, DeclaredMember theirs) {
        return ours.conflictWith(theirs, Demand.SIDE_BY_SIDE, "", "") == null;
    }

    private void misfit(String problem) {
        if (refusesMisfits) {
            throw new MalformedDataException(problem);
        }
        report(problem);
    }

    private void report(String problem) {
        reported = reported == null ? new HashSet<>() : reported;
        if (reported.add(problem)) {
            replica()
                    .events
                    .failed(
                            "translating '" + replica().name() + "' between builds",
                            new IllegalStateException(problem));
        }
    }

    private Replica replica() {
        return requireNonNull(replica);
    }

    private static int[] fingerprintsOf(List<Declaration> declarations) {
        int[] fingerprints = new int[declarations.size()];
        for (int i = 0; i < fingerprints.length; i++) {
            fingerprints[i] = declarations.get(i).fingerprint();
        }
        return fingerprints;
    }
}
