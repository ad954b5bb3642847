package binding

import (
	"fmt"
	"slices"
	"strings"
)

// standardNames are the functions of MPI 5.0's C interface, and those that it has removed since MPI 1.
// A star marks one that has a large-count form.
func standardNames() []string {
	names := strings.Fields(`
	Abi_get_fortran_booleans Abi_get_fortran_info Abi_get_info Abi_get_version Abi_set_fortran_booleans
	Abi_set_fortran_info Abort Add_error_class Add_error_code Add_error_string Address Alloc_mem Attr_delete Attr_get
	Attr_put Barrier Barrier_init Ibarrier Buffer_attach* Buffer_detach* Buffer_flush Buffer_iflush Cancel Cartdim_get
	Close_port Compare_and_swap Dims_create Error_class Error_string Fetch_and_op Finalize Finalized Free_mem
	Graphdims_get Improbe Imrecv* Init Init_thread Initialized Iprobe Irecv* Isendrecv* Isendrecv_replace* Keyval_create
	Keyval_free Lookup_name Mprobe Mrecv* Open_port Pack* Pack_external* Pack_external_size* Pack_size* Parrived Pready
	Pready_list Pready_range Precv_init Probe Psend_init Publish_name Query_thread Recv* Recv_init* Reduce_local*
	Register_datarep* Remove_error_class Remove_error_code Remove_error_string Sendrecv* Sendrecv_replace* Start
	Startall Test Test_cancelled Testall Testany Testsome Topo_test Unpack* Unpack_external* Unpublish_name Wait Waitall
	Waitany Waitsome Wtick Wtime Put* Rput* Get* Rget* Accumulate* Raccumulate* Get_accumulate* Rget_accumulate*`)
	for name := range strings.FieldsSeq(`Send Bsend Rsend Ssend Allgather Allgatherv Allreduce Alltoall Alltoallv
	Alltoallw Bcast Exscan Gather Gatherv Neighbor_allgather Neighbor_allgatherv Neighbor_alltoall Neighbor_alltoallv
	Neighbor_alltoallw Reduce Reduce_scatter Reduce_scatter_block Scan Scatter Scatterv`) {
		names = append(names, name+"*", "I"+strings.ToLower(name)+"*", name+"_init*")
	}
	for prefix, members := range standardFamilies {
		for member := range strings.FieldsSeq(members) {
			names = append(names, prefix+"_"+member)
		}
	}
	return names
}

const (
	attributeCalls = " create_keyval delete_attr free_keyval get_attr set_attr get_name set_name"
	handlerCalls   = " call_errhandler create_errhandler get_errhandler set_errhandler"
)

var standardFamilies = map[string]string{
	"Cart": "coords create get map rank shift sub",
	"Comm": `accept attach_buffer* compare connect create create_from_group create_group detach_buffer* disconnect dup
		dup_with_info flush_buffer free get_info get_parent group idup idup_with_info iflush_buffer join rank
		remote_group remote_size set_info size spawn spawn_multiple split split_type test_inter` +
		attributeCalls + handlerCalls,
	"Dist_graph": "create create_adjacent neighbors neighbors_count",
	"Errhandler": "create free get set",
	"File": `close delete get_amode get_atomicity get_byte_offset get_group get_info get_position get_position_shared
		get_size get_type_extent* get_view open preallocate seek seek_shared set_atomicity set_info set_size set_view
		sync read* write* iread* iwrite*` + handlerCalls,
	"File_iread": "all* at* at_all* shared*", "File_iwrite": "all* at* at_all* shared*",
	"File_read": fileTransfers, "File_write": fileTransfers,
	"Get":      "address count* elements* elements_x hw_resource_info library_version processor_name version",
	"Graph":    "create get map neighbors neighbors_count",
	"Grequest": "complete start",
	"Group": `compare difference excl free from_session_pset incl intersection range_excl range_incl rank size
		translate_ranks union`,
	"Info":      "create create_env delete dup free get get_nkeys get_nthkey get_string get_valuelen set",
	"Intercomm": "create create_from_groups merge",
	"Op":        "commutative create* free",
	"Request":   "free get_status get_status_all get_status_any get_status_some",
	"Session": `attach_buffer* detach_buffer* finalize flush_buffer get_info get_nth_pset get_num_psets get_pset_info
		iflush_buffer init` + handlerCalls,
	"Status": `c2f c2f08 f082c f082f f2c f2f08 get_error get_source get_tag set_cancelled set_elements* set_elements_x
		set_error set_source set_tag`,
	"Type": `commit contiguous* dup extent free get_contents* get_envelope* get_extent* get_extent_x get_true_extent*
		get_true_extent_x get_value_index hindexed hvector indexed* lb match_size size* size_x struct ub vector*` +
		attributeCalls,
	"Type_create": `darray* f90_complex f90_integer f90_real hindexed* hindexed_block* hvector* indexed_block* resized*
		struct* subarray*`,
	"Win": `allocate* allocate_shared* attach complete create* create_dynamic detach fence flush flush_all flush_local
		flush_local_all free get_group get_info lock lock_all post set_info shared_query* start sync test unlock
		unlock_all wait` + attributeCalls + handlerCalls,
	"T":          "enum_get_info enum_get_item finalize init_thread",
	"T_category": "changed get_categories get_cvars get_events get_index get_info get_num get_num_events get_pvars",
	"T_cvar":     "get_index get_info get_num handle_alloc handle_free read write",
	"T_event": `callback_get_info callback_set_info copy get_index get_info get_num get_source get_timestamp
		handle_alloc handle_free handle_get_info handle_set_info read register_callback set_dropped_handler`,
	"T_pvar": `get_index get_info get_num handle_alloc handle_free read readreset reset session_create session_free
		start stop write`,
	"T_source": "get_info get_num get_timestamp",
}

const fileTransfers = `all* all_begin* all_end at* at_all* at_all_begin* at_all_end ordered* ordered_begin* ordered_end
	shared*`

// complete gives the table the rest of the standard: large-count forms, and functions that only refuse.
func (table functionTable) complete() {
	for _, name := range standardNames() {
		name, hasLarge := strings.CutSuffix(name, "*")
		if table[name] == nil {
			table.define(name, "", local|anytime|missing, refuseMissing)
		}
		if hasLarge && table[name+"_c"] == nil {
			table.defineLarge(table[name])
		}
	}
}

func refuseMissing(c *call) {
	if strings.Contains(c.function.name, "spawn") {
		c.uncovered("starts new processes")
	}
	c.uncovered("needs MPI_%s", c.function.name)
}

// widened returns the type that a large-count form has in place of an int, by the parameter's name.
func widened(name string) string {
	ends := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	switch {
	case ends("count") || ends("counts") || ends("sizes") ||
		slices.Contains([]string{"blocklength", "blocklengths", "stride", "size", "starts", "position", "displacements"}, name):
		return "MPI_Count "
	case ends("displs") || name == "disp_unit":
		return "MPI_Aint "
	}
	return "int "
}

// defineLarge defines a function's large-count form, which has the same handler and the same name in findings.
func (table functionTable) defineLarge(f *function) {
	list := parameterList(f.parameters)
	for i, name := range f.names {
		if strings.HasSuffix(strings.TrimSuffix(" "+f.types[i], "*"), " int ") {
			list[i] = strings.Replace(list[i], "int ", widened(name), 1)
		}
	}
	parameters := strings.Join(list, ",")
	parameters = strings.Replace(parameters, "MPI_User_function ", "MPI_User_function_c ", 1)
	if strings.HasPrefix(f.name, "Type_") || strings.HasSuffix(f.name, "_extent") ||
		strings.Contains(f.name, "_external") {
		parameters = strings.ReplaceAll(parameters, "MPI_Aint", "MPI_Count")
	}
	large := table.define(f.name+"_c", parameters, f.traits, f.run)
	large.name, large.attach = f.name, f.attach
}

// conversions returns the functions that turn handles into integers and back, declared and defined.
func conversions() (declarations, definitions string) {
	for name := range strings.FieldsSeq("Comm Errhandler File Group Info Message Op Request Session Type Win") {
		handle := "MPI_" + strings.Replace(name, "Type", "Datatype", 1)
		for _, form := range [][3]string{
			{"MPI_Fint", "c2f", handle}, {handle, "f2c", "MPI_Fint"}, {"int", "toint", handle}, {handle, "fromint", "int"},
		} {
			for _, prefix := range []string{"MPI", "PMPI"} {
				head := fmt.Sprintf("%s %s_%s_%s(%s value)", form[0], prefix, name, form[1], form[2])
				declarations += head + ";\n"
				definitions += fmt.Sprintf("%s { return (%s)(intptr_t)value; }\n", head, form[0])
			}
		}
	}
	return declarations, definitions
}
