package dev.replicheck.testkit.internal.schema;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.runtime.internal.probe.DeclaredRpc;
import dev.replicheck.runtime.reflect.Version;
import dev.replicheck.testkit.internal.invariant.KnownFields;
import dev.replicheck.testkit.internal.invariant.StateField;
import dev.replicheck.testkit.internal.schema.HolderClass.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields that one build gives one entity, each tied by name to the same field in the builds seen before. */
public final class BuildFields {
    /** A member of a behaviour or chunk that may be an RPC, with the types of its arguments first. */
    private record Callable(Names names, List<TypeRef> types) {}

    /** The owner first, and each chosen audience after its field. */
    public final List<WatchedField> all = new ArrayList<>();

    /** Those that the game declares, in the order of their ids. */
    public final WatchedField[] declared;

    /** The owner and the chosen audiences, of whose changes the probe says nothing to a proxy. */
    public final WatchedField[] unannounced;

    public final KnownFields known;

    /** How many maps, variables and data sets the behaviours and chunks have, whether or not they are replicated. */
    public final int count;

    public final boolean hasHistory;
    public final boolean hasSecrets;

    /** Ids have gaps between chunks. Where two fall on one place, the other is searched for. */
    private final @Nullable WatchedField[] byId = new WatchedField[41];

    private final GameDefinition game;
    private final List<Class<?>> components = new ArrayList<>();
    private final Map<String, Callable> callables = new LinkedHashMap<>(4);

    /** It adds the fields that no build had yet to {@code lineages}. */
    public BuildFields(
            GameDefinition game, CopyView view, List<DeclaredField> infos, WatchedField owner, List<Lineage> lineages) {
        this.game = game;
        for (Component component : view.entity().components()) {
            components.add(component.getClass());
        }
        List<Object> chunks = view.chunks();
        Object[] holders = new Object[infos.size()];
        Member[] members = new Member[holders.length];
        List<Names> names = new ArrayList<>();
        for (int i = 0; i < holders.length; i++) {
            holders[i] = holderOf(infos.get(i), chunks);
            members[i] = HolderClass.of(holders[i]).declaring(infos.get(i).declaration());
            names.add(members[i].namesIn(holders[i]));
        }
        List<@Nullable Lineage> earlier = Names.pair(names, lineages, Lineage::names);
        Set<String> ambiguous = ambiguous(infos, lineages);
        List<WatchedField> extra = new ArrayList<>(List.of(owner));
        all.add(owner);
        declared = new WatchedField[holders.length];
        boolean isAnyRecalled = false;
        boolean isAnySecret = false;
        for (int i = 0; i < declared.length; i++) {
            Lineage lineage = earlier.get(i);
            if (lineage == null) {
                lineage = new Lineage(labelOf(infos.get(i), ambiguous), names.get(i), members[i].types);
                lineages.add(lineage);
            } else {
                lineage.declaredAgain(names.get(i), members[i].types);
            }
            WatchedField field = new WatchedField(all.size(), infos.get(i), members[i], holders[i].getClass(), lineage);
            declared[i] = field;
            byId[field.id % byId.length] = field;
            all.add(field);
            if (field.chosen != null) {
                all.add(field.chosen);
                extra.add(field.chosen);
            }
            isAnyRecalled |= field.historyTicks > 0;
            isAnySecret |= field.audience != Audience.EVERYONE;
        }
        unannounced = extra.toArray(new WatchedField[0]);
        hasHistory = isAnyRecalled;
        hasSecrets = isAnySecret;
        known = new KnownFields(all, this::converts);
        int found = 0;
        for (Object chunk : chunks) {
            found += HolderClass.of(chunk).fields.size();
            addChunk(chunk, lineages);
        }
        count = found;
    }

    public boolean describes(GameDefinition build, List<DeclaredField> infos) {
        boolean isSame = build == game && infos.size() == declared.length;
        for (int i = 0; isSame && i < declared.length; i++) {
            DeclaredField info = infos.get(i);
            isSame = info.id() == declared[i].id && info.declaration().equals(declared[i].declaration);
        }
        return isSame;
    }

    public @Nullable WatchedField withId(int id) {
        WatchedField likely = id < 0 ? null : byId[id % byId.length];
        if (likely != null && likely.id == id) {
            return likely;
        }
        for (WatchedField field : declared) {
            if (field.id == id) {
                return field;
            }
        }
        return id == CopyProbe.OWNER ? unannounced[0] : null;
    }

    public Names namesOf(DeclaredRpc rpc) {
        return requireNonNull(callables.get(rpc.name()), rpc.name()).names();
    }

    /** The types of the RPC that has one of these names, with those of its arguments first; or null if it takes fewer. */
    public @Nullable List<TypeRef> typesOf(Names rpc, int arguments) {
        for (Callable own : callables.values()) {
            if (own.names.overlaps(rpc) && own.types.size() >= arguments) {
                return own.types;
            }
        }
        return null;
    }

    /** The component of this build that answers to the one which holds another build's field, if the entity lacks it. */
    public @Nullable Class<?> missingHolderOf(WatchedField field) {
        if (field.holder == null || !Component.class.isAssignableFrom(field.holder)) {
            return null;
        }
        Names wanted = Names.ofComponent(field.holder);
        return game.componentClasses().stream()
                .filter(type -> Names.ofComponent(type).overlaps(wanted) && !components.contains(type))
                .findFirst()
                .orElse(null);
    }

    private void addChunk(Object chunk, List<Lineage> lineages) {
        Names holder = HolderClass.namesOf(chunk);
        for (Lineage lineage : lineages) {
            lineage.heldBy(holder);
        }
        for (Member rpc : HolderClass.of(chunk).rpcs) {
            Names names = rpc.namesIn(chunk);
            callables.put(names.current(), new Callable(names, rpc.types));
        }
    }

    /** A component of another version goes through the game's own converter, which may make anything of it. */
    private boolean converts(StateField field) {
        Class<?> holder = ((WatchedField) field).holder;
        return holder != null
                && components.stream()
                        .anyMatch(own -> versionOf(own) != versionOf(holder)
                                && Names.ofComponent(own).overlaps(Names.ofComponent(holder)));
    }

    private static int versionOf(Class<?> component) {
        Version version = component.getAnnotation(Version.class);
        return version == null ? 1 : version.value();
    }

    private static Object holderOf(DeclaredField info, List<Object> chunks) {
        for (Object chunk : chunks) {
            if (info.declaration().getDeclaringClass().isInstance(chunk)
                    && NamedValue.Parts.read(info.declaration(), chunk) == info.object()) {
                return chunk;
            }
        }
        throw new IllegalStateException("No behaviour or chunk has " + info.name());
    }

    /** The names that two fields could go by, of this build or of earlier ones. */
    private static Set<String> ambiguous(List<DeclaredField> infos, List<Lineage> lineages) {
        Set<String> ambiguous = new HashSet<>(List.of("owner"));
        lineages.forEach(lineage -> ambiguous.add(lineage.label));
        Set<String> seen = new HashSet<>();
        for (DeclaredField info : infos) {
            if (!seen.add(info.declaration().getName())) {
                ambiguous.add(info.declaration().getName());
            }
            if (!seen.add(info.name())) {
                ambiguous.add(info.name());
            }
        }
        return ambiguous;
    }

    /** A field's name without its class, if that is enough. */
    private static String labelOf(DeclaredField field, Set<String> ambiguous) {
        String simple = field.declaration().getName();
        if (!ambiguous.contains(simple)) {
            return simple;
        }
        return ambiguous.contains(field.name()) ? field.name() + "#" + field.id() : field.name();
    }
}
