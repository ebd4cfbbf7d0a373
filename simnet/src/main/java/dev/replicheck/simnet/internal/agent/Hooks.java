package dev.replicheck.simnet.internal.agent;

import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** All {@link Hook}s that apply to this JDK, indexed by what they change. It does not change once it is made. */
public final class Hooks {
    /** A method whose calls go to the bridge's method {@code name}, which asks the hooks in turn. */
    record Redirect(Method target, String targetDescriptor, String name, String descriptor, List<HookMethod> hooks) {
        boolean isStatic() {
            return Modifier.isStatic(target.getModifiers());
        }
    }

    /** The class being changed. {@code inherits} says whether one class is or extends another. */
    public record Site(String className, boolean inJdk, BiPredicate<String, String> inherits) {}

    final List<HookMethod> all = new ArrayList<>();
    final List<Redirect> redirects = new ArrayList<>();
    private final Map<String, List<HookMethod>> bodiesByOwner = new HashMap<>();
    private final Map<String, List<HookMethod>> byField = new HashMap<>();
    private final Map<String, List<Redirect>> redirectsByName = new HashMap<>();

    Hooks(List<Class<?>> classes) {
        for (Class<?> type : classes) {
            Method[] methods = type.getDeclaredMethods();
            Arrays.sort(
                    methods, Comparator.comparing(Method::getName).thenComparing(it -> Type.getMethodDescriptor(it)));
            for (Method method : methods) {
                for (Hook hook : method.getAnnotationsByType(Hook.class)) {
                    if (hook.since() <= JdkAccess.JDK && JdkAccess.JDK <= hook.until()) {
                        add(new HookMethod(hook, method, all.size()));
                    }
                }
            }
        }
    }

    private void add(HookMethod hook) {
        all.add(hook);
        if (hook.at == Hook.At.CALL) {
            addRedirects(hook);
        } else if (hook.isOnAField()) {
            byField.computeIfAbsent(hook.target, it -> new ArrayList<>()).add(hook);
        } else {
            bodiesByOwner.computeIfAbsent(hook.owner, it -> new ArrayList<>()).add(hook);
        }
    }

    private void addRedirects(HookMethod hook) {
        List<Redirect> named = redirectsByName.computeIfAbsent(hook.target, it -> new ArrayList<>());
        for (Method target : JdkAccess.type(hook.owner.replace('/', '.')).getDeclaredMethods()) {
            String descriptor = Type.getMethodDescriptor(target);
            if (!hook.matches(target.getModifiers(), target.getName(), descriptor)) {
                continue;
            }
            Redirect redirect = named.stream()
                    .filter(it -> it.target.equals(target))
                    .findAny()
                    .orElse(null);
            if (redirect == null) {
                String withReceiver = Modifier.isStatic(target.getModifiers())
                        ? descriptor
                        : "(L" + hook.owner + ";" + descriptor.substring(1);
                String name = hook.target + "$call" + redirects.size();
                redirect = new Redirect(target, descriptor, name, withReceiver, new ArrayList<>());
                named.add(redirect);
                redirects.add(redirect);
            }
            redirect.hooks.add(hook);
        }
    }

    List<HookMethod> inBodiesOf(String owner) {
        return bodiesByOwner.getOrDefault(owner, List.of());
    }

    /** Whether a class of the JDK may have calls or uses of fields to change. */
    boolean reachInto(String jdkClass) {
        for (HookMethod hook : all) {
            if (hook.isWithin(jdkClass)) {
                return true;
            }
        }
        return false;
    }

    @Nullable
    Redirect redirectOf(Site site, int opcode, String owner, String name, String descriptor) {
        for (Redirect redirect : redirectsByName.getOrDefault(name, List.of())) {
            String declarer = redirect.hooks.get(0).owner;
            boolean overridable = (redirect.target.getModifiers() & (ACC_FINAL | ACC_PRIVATE)) == 0;
            if (redirect.targetDescriptor.equals(descriptor)
                    && redirect.isStatic() == (opcode == INVOKESTATIC)
                    && !(opcode == INVOKESPECIAL && overridable)
                    && (declarer.equals("java/lang/Object") || site.inherits.test(owner, declarer))) {
                for (HookMethod hook : redirect.hooks) {
                    if (!site.inJdk || hook.isWithin(site.className)) {
                        return redirect;
                    }
                }
            }
        }
        return null;
    }

    /** What a program calls in place of a method that it names through {@code owner}. Any receiver comes first. */
    public @Nullable Method standInFor(Class<?> owner, String name, Class<?>[] parameters) {
        for (Redirect redirect : redirectsByName.getOrDefault(name, List.of())) {
            Method target = redirect.target;
            Class<?> declarer = target.getDeclaringClass();
            if (declarer.isAssignableFrom(owner)
                    && Arrays.equals(target.getParameterTypes(), parameters)
                    && Modifier.isPublic(target.getModifiers())
                    && declarer.getModule().isExported(declarer.getPackageName())) {
                return Arrays.stream(
                                JdkAccess.type(Code.BRIDGE.replace('/', '.')).getMethods())
                        .filter(method -> method.getName().equals(redirect.name))
                        .findAny()
                        .orElseThrow();
            }
        }
        return null;
    }

    @Nullable
    HookMethod onField(Site site, int opcode, String owner, String field) {
        for (HookMethod hook : byField.getOrDefault(field, List.of())) {
            if ((opcode == GETSTATIC || (opcode == PUTSTATIC && hook.at == Hook.At.STATIC))
                    && hook.isOwner(owner)
                    && (!site.inJdk || hook.isWithin(site.className))) {
                return hook;
            }
        }
        return null;
    }

    /** Applies the hooks on calls and fields to one instruction, which stays in its place. */
    public void apply(Site site, MethodNode method, AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call) {
            Redirect redirect = redirectOf(site, call.getOpcode(), call.owner, call.name, call.desc);
            if (redirect != null) {
                call.setOpcode(INVOKESTATIC);
                call.owner = Code.BRIDGE;
                call.name = redirect.name;
                call.desc = redirect.descriptor;
                call.itf = false;
            }
        } else if (instruction instanceof FieldInsnNode field) {
            HookMethod hook = onField(site, field.getOpcode(), field.owner, field.name);
            if (hook != null) {
                filter(method, field, hook);
            }
        } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
            Redirect redirect = redirectOfReference(site, dynamic.bsm, dynamic.bsmArgs);
            if (redirect != null) {
                Code.retarget(dynamic, redirect.name, redirect.descriptor, !redirect.isStatic());
            }
        }
    }

    /** Puts a hook between a static field and the code that reads or writes it. */
    private static void filter(MethodNode method, FieldInsnNode use, HookMethod hook) {
        Type type = Type.getType(use.desc);
        if (hook.at == Hook.At.READ) {
            method.instructions.insert(use, Code.cast(hook.result, type));
            method.instructions.insert(use, Code.probe(hook.name, hook.descriptor));
            return;
        }
        MethodNode filter = new MethodNode();
        GeneratorAdapter code = new GeneratorAdapter(filter, ACC_STATIC, "", "()V");
        code.valueOf(type);
        if (use.getOpcode() == PUTSTATIC) {
            code.visitFieldInsn(GETSTATIC, use.owner, use.name, use.desc);
            code.valueOf(type);
            code.push(hook.label);
            Code.probe("writeStatic", "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/String;)" + Code.OBJECT)
                    .accept(code);
            code.unbox(type);
            method.instructions.insertBefore(use, filter.instructions);
        } else {
            Code.probe(hook.name, hook.descriptor).accept(code);
            code.push(hook.label);
            Code.probe("readStatic", "(Ljava/lang/Object;Ljava/lang/String;)" + Code.OBJECT)
                    .accept(code);
            code.unbox(type);
            method.instructions.insert(use, filter.instructions);
        }
    }

    /** The redirect for a lambda's target, given the arguments of its bootstrap method. */
    @Nullable
    Redirect redirectOfReference(Site site, Handle bootstrap, Object[] arguments) {
        if (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                && arguments.length > 1
                && arguments[1] instanceof Handle target) {
            int opcode = target.getTag() == H_INVOKESTATIC
                    ? INVOKESTATIC
                    : target.getTag() == H_INVOKESPECIAL ? INVOKESPECIAL : INVOKEVIRTUAL;
            return redirectOf(site, opcode, target.getOwner(), target.getName(), target.getDesc());
        }
        return null;
    }
}
