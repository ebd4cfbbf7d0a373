package dev.replicheck.runtime.internal.settings;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.codec.Constructors;
import dev.replicheck.runtime.internal.document.ErrorText;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.settings.SettingType.RecordType;
import dev.replicheck.runtime.reflect.Converter;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.reflect.SavedFields;
import dev.replicheck.runtime.reflect.Version;
import dev.replicheck.runtime.reflect.Visibility;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one component class. Values go in and out as <em>leaves</em>: a map from paths such as
 * {@code muzzle.x} to trees. An {@code owner} is the component's path, for messages.
 */
public final class ComponentSchema {
    public static final String VERSION = "version";
    public static final String PREVENT = "preventOverride";
    public static final String FORCE = "forceOverride";
    static final List<String> RESERVED = List.of(VERSION, PREVENT, FORCE);

    // A cache of what follows from the class alone, so simulations that share it cannot affect each other.
    private static final ClassValue<ComponentSchema> SCHEMAS = new ClassValue<>() {
        @Override
        protected ComponentSchema computeValue(Class<?> type) {
            return new ComponentSchema(type.asSubclass(Component.class));
        }
    };

    private final Class<? extends Component> type;
    private final String name;
    private final List<SettingMember> settings;
    private final Map<String, FieldPath> fields = new LinkedHashMap<>();
    private final List<FieldPath> leaves = new ArrayList<>();
    private final int version;
    private final @Nullable Converter converter;

    private ComponentSchema(Class<? extends Component> type) {
        Version stated = type.getAnnotation(Version.class);
        if (stated != null && stated.value() < 1) {
            throw new IllegalArgumentException("The @Version of " + type.getSimpleName() + " must be at least 1");
        }
        this.type = type;
        this.name = SavedNames.of(type).get(0);
        this.settings = Markup.settingsOf(type);
        this.version = stated == null ? 1 : stated.value();
        this.converter = stated == null
                ? null
                : Constructors.withoutArguments(stated.converter()).get();
        settings.forEach(setting -> index(new FieldPath(setting.name(), List.of(setting))));
        settings.stream().filter(setting -> !setting.visibleWhen().isEmpty()).forEach(this::checkCondition);
    }

    public static ComponentSchema of(Class<? extends Component> type) {
        return SCHEMAS.get(type);
    }

    public Class<? extends Component> type() {
        return type;
    }

    public String name() {
        return name;
    }

    public int version() {
        return version;
    }

    /** Runs the converter on settings, once for each version since the one that they were saved at. */
    void upgrade(SavedFields saved, int savedAt, Origin origin, String owner) {
        if (savedAt > version) {
            throw origin.refuse(
                    owner, "saved at version " + savedAt + ", but this build reads only up to version " + version);
        }
        for (int from = savedAt; from < version; from++) {
            try {
                requireNonNull(converter).upgrade(from, saved);
            } catch (InvalidDataException e) {
                throw e;
            } catch (RuntimeException e) {
                throw origin.refuse(owner, "converting from version " + from + " failed: " + e, e);
            }
        }
    }

    public List<SettingMember> settings() {
        return settings;
    }

    public List<FieldPath> leaves() {
        return Collections.unmodifiableList(leaves);
    }

    /** Returns the path of each setting, and of each member of a record within one. */
    public Set<String> paths() {
        return Collections.unmodifiableSet(fields.keySet());
    }

    public FieldPath field(String path, Origin origin, String owner) {
        return origin.lookUp(owner, "field", path, fields);
    }

    /** Returns the paths of the leaves that make up {@code field}. */
    public List<String> leavesWithin(FieldPath field) {
        return leaves.stream()
                .map(FieldPath::path)
                .filter(leaf -> FieldPath.isWithin(leaf, field.path()))
                .toList();
    }

    /** Returns the fewest paths that cover exactly the given leaves. */
    public List<String> outermost(Set<String> chosen) {
        List<String> paths = new ArrayList<>();
        for (FieldPath field : fields.values()) {
            if (chosen.containsAll(leavesWithin(field))
                    && paths.stream().noneMatch(outer -> FieldPath.isWithin(field.path(), outer))) {
                paths.add(field.path());
            }
        }
        return paths;
    }

    public Visibility visibility(Component component, FieldPath field) {
        FieldPath condition = fields.get(field.setting().visibleWhen());
        if (condition != null && !Objects.equals(condition.valueIn(component), true)) {
            return Visibility.HIDDEN;
        }
        return Collections.max(
                field.steps().stream().map(SettingMember::visibility).toList());
    }

    /** Splits settings as a file holds them into leaves, checks each, and returns them in their one written form. */
    public Map<String, Value> parse(Map<String, Value> saved, String owner, Refs refs) {
        List<String> names = settings.stream().map(SettingMember::name).toList();
        Map<String, Value> given = new LinkedHashMap<>();
        saved.forEach((key, value) -> {
            if (!names.contains(key)) {
                throw value.origin().refuse(owner, ErrorText.unknown("field", key, names));
            }
            field(key, value.origin(), owner).member().flatten(value, key, owner, given);
        });
        return canonical(given, owner, refs);
    }

    /** Joins leaves into settings as a file holds them, with their version. */
    public Value nest(Map<String, Value> values) {

        Value tree = Value.object(version == 1 ? Map.of() : Map.of(VERSION, Value.ofInteger(version)));
        for (FieldPath leaf : leaves) {
            if (values.containsKey(leaf.path())) {
                tree = SavedComponent.with(tree, leaf.path(), values.get(leaf.path()), name);
            }
        }
        return tree;
    }

    /** Checks a tool's edit, and returns the leaves that it sets. */
    public Map<String, Value> edit(Component component, FieldPath field, Object value, String owner, Refs refs) {
        Map<String, Value> given = new LinkedHashMap<>();
        Value tree = field.member().type().write(value, owner + "." + field.path(), refs);
        field.member().flatten(tree, field.path(), owner, given);
        for (String leaf : given.keySet()) {
            Visibility visibility = visibility(component, field(leaf, Origin.NONE, owner));
            if (visibility != Visibility.EDITABLE) {
                throw Origin.NONE.refuse(
                        owner + "." + leaf, visibility == Visibility.HIDDEN ? "is hidden" : "is read-only");
            }
        }
        return canonical(given, owner, refs);
    }

    /** Returns the leaves of the chosen settings of a component, having checked them. */
    public Map<String, Value> capture(Component component, String owner, Refs refs, Predicate<SettingMember> chosen) {
        Map<String, Value> captured = new LinkedHashMap<>();
        for (SettingMember setting : settings) {
            if (chosen.test(setting)) {
                String path = owner + "." + setting.name();
                Value tree = setting.type().write(setting.get(component), path, refs);
                setting.read(tree, path, refs);
                setting.flatten(tree, setting.name(), owner, captured);
            }
        }
        return captured;
    }

    /** Checks what can be checked without defaults: each leaf, and each record that is given whole. */
    public void check(Map<String, Value> values, String owner, Function<String, Refs> refsOfLeaf) {
        Assembly assembly = new Assembly(values, owner, refsOfLeaf);
        for (FieldPath field : fields.values()) {
            if (values.keySet().containsAll(leavesWithin(field))) {
                assembly.build(field.member(), field.path(), null);
            }
        }
    }

    /** Sets the given leaves on a component: all of them, or none if one is invalid. */
    public void apply(Component component, Map<String, Value> values, String owner, Function<String, Refs> refsOfLeaf) {
        Assembly assembly = new Assembly(values, owner, refsOfLeaf);
        List<Runnable> writes = new ArrayList<>();
        for (SettingMember setting : settings) {
            if (assembly.originWithin(setting.name()) != null) {
                Object value = requireNonNull(assembly.build(setting, setting.name(), setting.get(component)));
                writes.add(() -> setting.set(component, value));
            }
        }
        writes.forEach(Runnable::run);
    }

    private Map<String, Value> canonical(Map<String, Value> given, String owner, Refs refs) {
        Map<String, Value> canonical = new LinkedHashMap<>();
        given.forEach((leaf, value) -> {
            SettingMember member = field(leaf, value.origin(), owner).member();
            String path = owner + "." + leaf;
            canonical.put(
                    leaf,
                    member.type()
                            .write(member.read(value, path, refs), path, refs)
                            .at(value.origin()));
        });
        return canonical;
    }

    private void index(FieldPath field) {
        if (fields.put(field.path(), field) != null) {
            throw new IllegalArgumentException(type.getSimpleName() + " has two settings named '" + field.path() + "'");
        }
        List<FieldPath> children = field.children();
        if (children.isEmpty()) {
            leaves.add(field);
        }
        children.forEach(this::index);
    }

    private void checkCondition(SettingMember setting) {
        FieldPath condition = fields.get(setting.visibleWhen());
        if (condition == null || condition.member().type().javaType() != Boolean.class) {
            throw new IllegalArgumentException(type.getSimpleName() + "." + setting.name() + " is visible when '"
                    + setting.visibleWhen() + "', which is not a boolean setting");
        }
    }

    /** Builds the value of a setting from the leaves that are given, and takes the rest from the value that it has. */
    private record Assembly(Map<String, Value> leaves, String owner, Function<String, Refs> refsOfLeaf) {
        @Nullable
        Object build(SettingMember member, String path, @Nullable Object current) {
            Origin origin = originWithin(path);
            if (origin == null) {
                return current;
            }
            String fullPath = owner + "." + path;
            if (!(member.type() instanceof RecordType record)) {
                return member.read(requireNonNull(leaves.get(path)), fullPath, refsOfLeaf.apply(path));
            }
            List<Object> arguments = new ArrayList<>();
            for (SettingMember part : record.members()) {
                Object argument = build(part, path + "." + part.name(), current == null ? null : part.get(current));
                if (argument == null) {
                    throw origin.refuse(fullPath, "needs '" + part.name() + "'");
                }
                arguments.add(argument);
            }
            return member.validated(record.create(arguments, origin, fullPath), origin, fullPath);
        }

        /** Returns where the last leaf within {@code path} was given, or null if none was. */
        @Nullable
        Origin originWithin(String path) {
            Origin origin = null;
            for (Map.Entry<String, Value> leaf : leaves.entrySet()) {
                if (FieldPath.isWithin(leaf.getKey(), path)) {
                    origin = leaf.getValue().origin();
                }
            }
            return origin;
        }
    }
}
