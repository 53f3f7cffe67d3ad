#pragma once

#include "gegen/command.hpp"
#include "gegen/context.hpp"
#include "gegen/curve.hpp"
#include "gegen/errors.hpp"
#include "gegen/format.hpp"
#include "gegen/result.hpp"
#include "gegen/value.hpp"
