package dev.replicheck.simnet.internal.agent;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** One {@link Hook} on one method, in the terms of class files. */
final class HookMethod {
    final Hook.At at;
    final String owner;
    final String target;
    final @Nullable Method guard;
    final boolean anyThread;
    final boolean optional;
    final Method method;

    /** The name of the bridge's method that calls the hook. */
    final String name;

    final String descriptor;
    final Type[] parameters;
    final Type result;
    /** The target, as the hook names it. */
    final String label;

    private final boolean ignoresRest;
    private final String[] within;

    HookMethod(Hook hook, Method method, int number) {
        String[] parts = hook.value().split("#", -1);
        int needed = Modifier.PUBLIC | Modifier.STATIC;
        if (parts.length != 2 || (method.getModifiers() & needed) != needed) {
            throw new IllegalArgumentException(method + " must be public and static, and name a Class#member");
        }
        this.method = method;
        label = hook.value();
        at = hook.at();
        owner = parts[0].replace('.', '/');
        target = parts[1];
        guard = hook.when().isEmpty() ? null : guardOf(method, hook.when());
        anyThread = hook.anyThread();
        optional = hook.optional();
        ignoresRest = hook.ignoresRest();
        name = method.getName() + "$" + number;
        descriptor = Type.getMethodDescriptor(method);
        parameters = Type.getArgumentTypes(method);
        result = Type.getReturnType(method);
        within = hook.within();
        for (int i = 0; i < within.length; i++) {
            within[i] = within[i].replace('.', '/');
        }
    }

    private static Method guardOf(Method hook, String name) {
        List<Method> named = Arrays.stream(hook.getDeclaringClass().getMethods())
                .filter(method -> method.getName().equals(name))
                .toList();
        if (named.size() != 1) {
            throw new IllegalArgumentException(hook + " needs exactly one public method named " + name + " beside it");
        }
        return named.get(0);
    }

    boolean isOnAField() {
        return at == Hook.At.READ || at == Hook.At.STATIC;
    }

    /** The name of the bridge's method that says whether the hook applies. */
    String testName() {
        return name + "$applies";
    }

    String testDescriptor() {
        return Type.getMethodDescriptor(Type.BOOLEAN_TYPE, parameters);
    }

    boolean isWithin(String jdkClass) {
        for (String prefix : within) {
            if (prefix.equals(Hook.EVERYWHERE) ? JdkScope.isSimulated(jdkClass) : jdkClass.startsWith(prefix)) {
                return true;
            }
        }
        return isOnAField() && jdkClass.startsWith(owner);
    }

    boolean isOwner(String className) {
        return owner.endsWith("*") ? className.regionMatches(0, owner, 0, owner.length() - 1) : owner.equals(className);
    }

    boolean takesReceiver(int access) {
        return (access & Opcodes.ACC_STATIC) == 0 && !(at == Hook.At.BEFORE && target.equals("<init>"));
    }

    /** Whether a method of the owner is a target. */
    boolean matches(int access, String methodName, String methodDescriptor) {
        if (!target.equals(methodName) || (access & Opcodes.ACC_BRIDGE) != 0) {
            return false;
        }
        if (parameters.length == 0) {
            return true;
        }
        List<Type> passed = new ArrayList<>();
        Type returned = Type.getReturnType(methodDescriptor);
        if (at == Hook.At.AFTER && returned.getSort() != Type.VOID) {
            passed.add(returned);
        }
        int receiver = takesReceiver(access) ? passed.size() : -1;
        if (receiver >= 0) {
            passed.add(Code.OBJECT);
        }
        passed.addAll(List.of(Type.getArgumentTypes(methodDescriptor)));
        boolean fits = ignoresRest ? passed.size() >= parameters.length : passed.size() == parameters.length;
        for (int i = 0; fits && i < parameters.length; i++) {
            fits = i == receiver
                    ? Code.isReference(parameters[i])
                    : parameters[i].equals(passed.get(i))
                            || (parameters[i].equals(Code.OBJECT) && Code.isReference(passed.get(i)));
        }
        return fits;
    }
}
