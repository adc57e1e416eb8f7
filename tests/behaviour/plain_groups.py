"""A layer's states, groups and transitions, and where a transition leads. The layer itself is the group None."""


class Machine:
    def __init__(self, source):
        self.members, self.parents, self.children, self.transitions = {}, {}, {}, []
        self.add(source, None)
        self.transitions.sort(key=lambda each: (each["priority"], each["group"] is None))

    def add(self, source, group):
        self.children[group] = source["states"]
        for each in source.get("transitions", []):
            self.transitions.append(each | {"group": group, "from": group if each["from"] == "ANY" else each["from"]})
        for each in source["states"]:
            self.members[each["name"]], self.parents[each["name"]] = each, group
            if "states" in each:
                self.add(each, each["name"])

    def within(self, name):
        """A state and its groups, from the innermost out."""
        return [name, *self.within(self.parents[name])] if name else []

    def tags(self, state):
        names = self.within(state)
        return {*names[1:], *(tag for name in names for tag in self.members[name].get("tags", []))}

    def leaving(self, name, on_exit=False):
        return [each for each in self.transitions if each["from"] == name and each.get("onExit", False) == on_exit]

    def starts(self, group):
        return [each for each in self.leaving("START") if each["group"] == group]

    def enter(self, name, holds):
        """The state that a name stands for, and the transitions that led there. `holds` judges their conditions."""
        if name not in self.children:
            return name, []
        for each in filter(holds, self.starts(name)):
            return self.follow(each, holds)
        marked = [each for each in self.children[name] if each.get("defaultState")]
        return self.enter((marked or self.children[name])[0]["name"], holds)

    def leave(self, group, holds):
        if group is None:
            return self.enter(None, holds)
        for each in filter(holds, self.leaving(group, on_exit=True)):
            return self.follow(each | {"group": self.parents[group]}, holds)
        return self.leave(self.parents[group], holds)

    def follow(self, transition, holds):
        ends = transition["to"] == "END"
        state, route = self.leave(transition["group"], holds) if ends else self.enter(transition["to"], holds)
        return state, [transition, *route]

    def default(self, name):
        return self.enter(name, lambda each: not each["conditions"])[0]
