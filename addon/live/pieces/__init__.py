"""The pieces of a live result, as its children. They are not live themselves: the result rebuilds them.

    records   what the result stores about each piece
    matching  which of the objects that it has stands for which piece now
    updating  a rebuild: new objects, and new meshes, places and names for those that need them
    placing   how a piece is moved without touching its keys
    changes   whether the user has changed a piece
    spares    objects that stand for no piece, and are deleted unless the user has changed them
    copies    pieces of its own for a duplicate

An object cannot change its type. So a mesh that is split later is emptied and becomes the parent, and an
Empty that is no longer split into objects has the whole mesh as its one piece.
"""
