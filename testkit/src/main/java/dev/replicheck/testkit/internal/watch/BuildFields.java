package dev.replicheck.testkit.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.runtime.internal.probe.DeclaredRpc;
import dev.replicheck.runtime.reflect.Version;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.testkit.internal.invariant.KnownFields;
import dev.replicheck.testkit.internal.invariant.StateField;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields that one build gives one entity, each tied by name to the same field in the builds seen before. */
final class BuildFields {
    /** How many maps, variables and data sets a class of behaviour or chunk has. */
    private static final ClassValue<Long> FIELD_COUNTS = new ClassValue<>() {
        @Override
        protected Long computeValue(Class<?> type) {
            List<Class<?>> replicated = List.of(NetworkMap.class, NetworkVariable.class, DataSet.class);
            return type == Object.class
                    ? 0
                    : get(type.getSuperclass())
                            + Stream.of(type.getDeclaredFields())
                                    .filter(it -> replicated.contains(it.getType()))
                                    .count();
        }
    };

    /** A member of a behaviour or chunk that may be an RPC, with the types of its arguments first. */
    private record Callable(Names names, List<TypeRef> types) {}

    /** The owner first, and each chosen audience after its field. */
    final List<WatchedField> all = new ArrayList<>();

    final KnownFields known;

    private final GameDefinition game;
    private final List<Field> declarations;
    private final List<Integer> ids;
    private final List<Class<?>> components = new ArrayList<>();
    private final Map<Class<?>, Names> chunks = new LinkedHashMap<>();
    private final Map<String, Callable> callables = new LinkedHashMap<>(0);

    /** It adds the fields that no build had yet to {@code lineages}. */
    BuildFields(
            GameDefinition game,
            CopyView view,
            List<DeclaredField> declared,
            WatchedField owner,
            List<Lineage> lineages) {
        this.game = game;
        declarations = declared.stream().map(DeclaredField::declaration).toList();
        ids = declared.stream().map(DeclaredField::id).toList();
        view.entity().components().forEach(component -> components.add(component.getClass()));
        view.chunks().forEach(chunk -> chunks.put(chunk.getClass(), namesOf(chunk)));
        all.add(owner);
        List<Object> holders =
                declared.stream().map(info -> holderOf(info, view)).toList();
        List<Names> names = new ArrayList<>();
        for (int i = 0; i < declared.size(); i++) {
            names.add(Names.ofMember(declarations.get(i)).within(namesOf(holders.get(i))));
        }
        List<@Nullable Lineage> earlier = Names.pair(names, lineages, Lineage::names);
        for (int i = 0; i < declared.size(); i++) {
            Lineage lineage = earlier.get(i);
            if (lineage == null) {
                lineage = new Lineage(labelOf(declared.get(i), declared, lineages), names.get(i));
                lineages.add(lineage);
            }
            WatchedField field =
                    new WatchedField(all.size(), declared.get(i), holders.get(i).getClass(), lineage);
            lineage.declared(names.get(i), field.javaTypes);
            all.add(field);
            if (field.chosen != null) {
                all.add(field.chosen);
            }
        }
        lineages.forEach(lineage -> chunks.values().forEach(lineage::heldBy));
        known = new KnownFields(all, this::converts);
    }

    static long countFields(CopyView view) {
        return view.chunks().stream()
                .mapToLong(chunk -> FIELD_COUNTS.get(chunk.getClass()))
                .sum();
    }

    boolean describes(GameDefinition build, List<DeclaredField> declared) {
        boolean isSame = build == game && declared.size() == ids.size();
        for (int i = 0; isSame && i < ids.size(); i++) {
            isSame = declared.get(i).id() == ids.get(i)
                    && declared.get(i).declaration().equals(declarations.get(i));
        }
        return isSame;
    }

    @Nullable
    WatchedField withId(int id) {
        for (WatchedField field : all) {
            if (field.id == id) {
                return field;
            }
        }
        return null;
    }

    Names namesOf(DeclaredRpc rpc) {
        return requireNonNull(callables().get(rpc.name()), rpc.name()).names();
    }

    /** Whether this build has an RPC of that name, whose types can express the arguments. */
    boolean understands(Invocation call) {
        List<TypeRef> types = argumentTypesOf(call);
        return types != null
                && IntStream.range(0, call.arguments().size())
                        .allMatch(
                                i -> NamedValue.of(call.arguments().get(i)).fits(types.get(i), NamedValue.Loss.PARTS));
    }

    /** A call as it is sent to an authority of this build, without the parts of records that this does not know. */
    Invocation narrow(Invocation call) {
        List<TypeRef> types = argumentTypesOf(call);
        List<Object> arguments = new ArrayList<>(call.arguments());
        for (int i = 0; types != null && i < arguments.size(); i++) {
            NamedValue named = NamedValue.of(arguments.get(i));
            if (!(named instanceof NamedValue.Whole)) {
                arguments.set(i, named.narrowedTo(types.get(i)));
            }
        }
        return new Invocation(call.rpc(), call.names(), arguments);
    }

    /** The component of this build that answers to the one which holds another build's field, if the entity lacks it. */
    @Nullable
    Class<?> missingHolderOf(WatchedField field) {
        if (field.holder == null || !Component.class.isAssignableFrom(field.holder)) {
            return null;
        }
        Names wanted = Names.ofComponent(field.holder);
        return game.componentClasses().stream()
                .filter(type -> Names.ofComponent(type).overlaps(wanted) && !components.contains(type))
                .findFirst()
                .orElse(null);
    }

    private @Nullable List<TypeRef> argumentTypesOf(Invocation call) {
        return callables().values().stream()
                .filter(own -> own.names().overlaps(call.names())
                        && own.types().size() >= call.arguments().size())
                .map(Callable::types)
                .findFirst()
                .orElse(null);
    }

    private Map<String, Callable> callables() {
        if (callables.isEmpty()) {
            chunks.forEach((chunk, holder) -> {
                for (TypeRef type = TypeRef.of(chunk); type != null; type = type.superclass()) {
                    for (Field field : type.raw().getDeclaredFields()) {
                        if (field.getType().getPackage() == Rpc.class.getPackage()) {
                            Names names = new Names(field.getName(), List.of()).within(holder);
                            callables.put(
                                    names.current(),
                                    new Callable(
                                            names,
                                            type.resolve(field.getGenericType()).arguments()));
                        }
                    }
                }
            });
        }
        return callables;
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

    private static Object holderOf(DeclaredField info, CopyView view) {
        return view.chunks().stream()
                .filter(chunk -> info.declaration().getDeclaringClass().isInstance(chunk)
                        && NamedValue.Parts.read(info.declaration(), chunk) == info.object())
                .findFirst()
                .orElseThrow();
    }

    private static Names namesOf(Object holder) {
        return holder instanceof ReplicaChunk chunk
                ? new Names(chunk.name(), List.of())
                : Names.ofComponent(holder.getClass());
    }

    /** A field's name without its class, unless another is called the same. */
    private static String labelOf(DeclaredField field, List<DeclaredField> all, List<Lineage> lineages) {
        Predicate<String> isFree = label -> lineages.stream().noneMatch(it -> it.label.equals(label));
        String simple = field.declaration().getName();
        if (!simple.equals("owner")
                && isFree.test(simple)
                && all.stream()
                                .filter(it -> it.declaration().getName().equals(simple))
                                .count()
                        == 1) {
            return simple;
        }
        return isFree.test(field.name())
                        && all.stream()
                                        .filter(it -> it.name().equals(field.name()))
                                        .count()
                                == 1
                ? field.name()
                : field.name() + "#" + field.id();
    }
}
