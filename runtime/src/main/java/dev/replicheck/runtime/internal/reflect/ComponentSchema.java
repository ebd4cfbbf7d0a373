package dev.replicheck.runtime.internal.reflect;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.document.Names;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.reflect.SavedAs;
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
import java.util.regex.Pattern;

/**
 * The settings of one component class. Values go in and out as <em>leaves</em>: a map from paths such as
 * {@code muzzle.x} to trees. An {@code owner} is the component's path, for messages.
 */
public final class ComponentSchema {
    public static final String VERSION = "version";
    public static final String PREVENT = "preventOverride";
    public static final String FORCE = "forceOverride";
    static final List<String> RESERVED = List.of(VERSION, PREVENT, FORCE);
    private static final Pattern TYPE_NAME = Pattern.compile("\\p{Lu}[\\p{L}0-9_]*");

    // A cache of what follows from the class alone, so simulations that share it cannot affect each other.
    private static final ClassValue<ComponentSchema> SCHEMAS = new ClassValue<>() {
        @Override
        protected ComponentSchema computeValue(Class<?> type) {
            return new ComponentSchema(type.asSubclass(Component.class));
        }
    };

    private final Class<? extends Component> type;
    private final String name;
    private final List<Member> settings;
    private final Map<String, FieldPath> fields = new LinkedHashMap<>();
    private final List<FieldPath> leaves = new ArrayList<>();
    private final Versions versions;

    private ComponentSchema(Class<? extends Component> type) {
        SavedAs savedAs = type.getAnnotation(SavedAs.class);
        this.type = type;
        this.name = savedAs == null ? type.getSimpleName() : savedAs.value();
        this.settings = Markup.settingsOf(type);
        this.versions = Versions.of(type);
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

    /** Returns the name and the former names, having checked that files can hold them. */
    public List<String> allNames() {
        SavedAs savedAs = type.getAnnotation(SavedAs.class);
        List<String> names = new ArrayList<>(List.of(name));
        names.addAll(savedAs == null ? List.of() : List.of(savedAs.formerly()));
        for (String each : names) {
            if (!TYPE_NAME.matcher(each).matches()) {
                throw new IllegalArgumentException(type.getName() + " cannot be saved as '" + each + "': a name is a"
                        + " capital letter, then letters, digits and underscores; set one with @SavedAs");
            }
        }
        return names;
    }

    public Versions versions() {
        return versions;
    }

    public List<Member> settings() {
        return settings;
    }

    public List<FieldPath> leaves() {
        return Collections.unmodifiableList(leaves);
    }

    public FieldPath field(String path, Origin origin, String owner) {
        FieldPath field = fields.get(path);
        if (field == null) {
            throw origin.refuse(owner, Names.unknown("field", path, fields.keySet()));
        }
        return field;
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
        return Collections.max(field.steps().stream().map(Member::visibility).toList());
    }

    /** Splits settings as a file holds them into leaves, checks each, and returns them in their one written form. */
    public Map<String, Value> parse(Map<String, Value> saved, String owner, Refs refs) {
        List<String> names = settings.stream().map(Member::name).toList();
        Map<String, Value> given = new LinkedHashMap<>();
        saved.forEach((key, value) -> {
            if (!names.contains(key)) {
                throw value.origin().refuse(owner, Names.unknown("field", key, names));
            }
            field(key, value.origin(), owner).member().flatten(value, key, owner, given);
        });
        return canonical(given, owner, refs);
    }

    /** Joins leaves into settings as a file holds them, with their version. */
    public Value nest(Map<String, Value> values) {
        int version = versions.current();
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
    public Map<String, Value> capture(Component component, String owner, Refs refs, Predicate<Member> chosen) {
        Map<String, Value> captured = new LinkedHashMap<>();
        for (Member setting : settings) {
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
        for (Member setting : settings) {
            if (assembly.originWithin(setting.name()) != null) {
                Object value = requireNonNull(assembly.build(setting, setting.name(), setting.get(component)));
                writes.add(() -> setting.slot().set(component, value));
            }
        }
        writes.forEach(Runnable::run);
    }

    private Map<String, Value> canonical(Map<String, Value> given, String owner, Refs refs) {
        Map<String, Value> canonical = new LinkedHashMap<>();
        given.forEach((leaf, value) -> {
            Member member = field(leaf, value.origin(), owner).member();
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

    private void checkCondition(Member setting) {
        FieldPath condition = fields.get(setting.visibleWhen());
        if (condition == null || condition.member().type().javaType() != Boolean.class) {
            throw new IllegalArgumentException(type.getSimpleName() + "." + setting.name() + " is visible when '"
                    + setting.visibleWhen() + "', which is not a boolean setting");
        }
    }
}
