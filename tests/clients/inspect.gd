# Loads a scene, and writes to `seen.json` what Godot makes of it, and to `seen.png` what it draws.
extends SceneTree


func _initialize() -> void:
	var scene: Node = load("res://a.tscn").instantiate()
	root.add_child(scene)
	await physics_frame
	await physics_frame
	var seen := []
	for node in scene.find_children("*", "Node2D", true, false):
		if node.has_meta("sprite"):
			seen.append(describe(node))
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png("res://seen.png")
	resave(scene)
	quit()


func describe(node: Node2D) -> Dictionary:
	var pose := node.global_transform
	var query := PhysicsPointQueryParameters2D.new()
	query.position = pose.origin
	var hits := node.get_world_2d().direct_space_state.intersect_point(query)
	return {
		"name": node.name,
		"class": node.get_class(),
		"scene": node.scene_file_path,
		"transform": [pose.x.x, pose.x.y, pose.y.x, pose.y.y, pose.origin.x, pose.origin.y],
		"blocks_its_pivot": hits.any(func(hit): return hit.collider == node),
	}


# With ids, paths and numbers as the editor saves them.
func resave(shown: Node) -> void:
	var packed := PackedScene.new()
	packed.pack(shown)
	ResourceSaver.save(packed, "res://resaved.tscn")
